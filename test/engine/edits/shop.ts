import { text } from './check';

export const CART = text`
import { round } from './money';

export interface Item {
  name: string;
  price: number;
  quantity: number;
}

export function subtotal(items: Item[]): number {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return round(sum);
}

export function shipping(items: Item[]): number {
  if (items.length === 0) {
    return 0;
  }
  return subtotal(items) > 50 ? 0 : 5;
}

export function total(items: Item[]): number {
  if (items.length === 0) {
    return 0;
  }
  return subtotal(items) + shipping(items);
}
`;

export const STOCK = text`
import logging

log = logging.getLogger(__name__)


class Stock:
    def __init__(self):
        self.counts = {}

    def add(self, name, count):
        self.counts[name] = self.counts.get(name, 0) + count
        log.info("added %s", name)

    def remove(self, name, count):
        self.counts[name] -= count
        log.info("removed %s", name)

    def has(self, name):
        return self.counts.get(name, 0) > 0
`;

export const README = text`
# Shop

A small shop.

## Install

'''sh
npm install
'''

## Licence

MIT
`;

export const MONEY = 'export function round(value: number): number {\n  return Math.round(value);\n}\n';

export const SHOP = {
  'src/cart.ts': CART,
  'src/money.ts': MONEY,
  'app/stock.py': STOCK,
  'README.md': README,
  '.gitignore': 'node_modules\n',
  'main.go': 'package main\n\nfunc main() {\n\tif ready() {\n\t\trun()\n\t}\n}\n',
};

export const FIXED_CART = CART.replace('item.price;', 'item.price * item.quantity;');
export const FIXED_MONEY = MONEY.replace('(value);', '(value * 100) / 100;');
export const FIXED_STOCK = STOCK.replace(
  '        self.counts[name] -=',
  '        if not self.has(name):\n            raise KeyError(name)\n$&',
);
