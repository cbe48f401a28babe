import { findOrder } from "@shop/db"; // The violation that this example is here to show.
import { total } from "@shop/domain";

export const summary = async (id: string) => `Total: ${total(await findOrder(id))}`;
