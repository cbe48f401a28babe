export interface Order {
  id: string;
  prices: number[];
}

export const total = (order: Order) => order.prices.reduce((sum, price) => sum + price, 0);
