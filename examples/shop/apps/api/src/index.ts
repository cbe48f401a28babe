import { findOrder } from "@shop/db";
import { total } from "@shop/domain";

export const orderTotal = async (id: string) => total(await findOrder(id));
