import type { Order } from "@shop/domain";
import { Pool } from "pg";

const pool = new Pool();

export async function findOrder(id: string): Promise<Order> {
  return (await pool.query("select * from orders where id = $1", [id])).rows[0];
}
