import { expect, test } from 'vitest';
import { symbolsOf } from '../../../../src/engine/text/symbols';
import { item } from '../../../support/packs';

test.each([
  [
    'schema.sql',
    `-- Don't drop this.
CREATE TABLE IF NOT EXISTS shop."cart" (
  id bigint
);
create or replace function total(p bigint) returns int as $body$
begin
  return 1;
end;
$body$ language plpgsql;
CREATE UNIQUE INDEX cart_id ON cart (id);
CREATE MATERIALIZED VIEW open_carts AS
SELECT *
FROM cart;
INSERT INTO cart VALUES (1);
CREATE OR ALTER PROCEDURE [dbo].[Refund]
AS
BEGIN
  DELETE FROM cart;
END
GO`,
    'shop.cart 1-4, total 5-9, cart_id 10-10, open_carts 11-13, dbo.Refund 15-20',
  ],
  [
    'main.tf',
    `resource "aws_s3_bucket" "logs" {
  versioning {
    enabled = true
  }
}
variable "region" {}
locals {
  a = 1
}`,
    'aws_s3_bucket.logs 1-5, region 6-6, locals 7-9',
  ],
  [
    'paper.tex',
    String.raw`\chapter{Start}
Text.
\section*[Short]{The \emph{long} one}
\begin{verbatim}
\section{Not one}
\end{verbatim}
% \section{Nor this}
\section{End}`,
    String.raw`Start 1-8, The \emph{long} one 3-7, End 8-8`,
  ],
  [
    'guide.adoc',
    '= Guide\n\n== Install\n\n----\n== not one\n----\n\n== Use\nText.',
    'Guide 1-10, Install 3-7, Use 9-10',
  ],
  ['tool.1', '.SH NAME\ntool\n.SH OPTIONS\n.TP\n.B \\-\\-all\nShow all.', 'NAME 1-2, OPTIONS 3-6, --all 4-6'],
  [
    'model.R',
    `fit.model <- function(x,
                      y) {
  lm(y ~ x)
}
square = \\(x) x^2
Cart <- R6::R6Class("Cart",
  public = list()
)
setGeneric("area", function(shape) 0)
result <- fit.model(1, 2)`,
    'fit.model 1-4, square 5-5, Cart 6-8, area 9-9',
  ],
  [
    'Cart.hs',
    `module Cart where
import Data.List (sort)
data Cart = Cart
  { items :: [Int] }
instance Show Cart where
  show _ = ""
total :: Cart -> Int
total (Cart []) = 0
total cart = go cart
  where go = sum
totals = map total`,
    'Cart 3-4, Show.Cart 5-6, total 7-10, totals 11-11',
  ],
  [
    'Lists.kt',
    `fun <T : Comparable<T>> List<T>.largest(): T {
    return max()
}
internal infix fun <K, V> Map<K, List<V>>?.merge(other: K) = 1
fun \`adds an item\`() {}`,
    'largest 1-3, merge 4-4, adds an item 5-5',
  ],
  [
    'cart.lua',
    `local M = {}
M.add = function(item)
  return item
end
function M:total()
  return 0
end
local drop = function() end`,
    'M.add 2-4, M:total 5-7, drop 8-8',
  ],
])('finds the definitions and headings of %s', (path, text, expected) => {
  const symbols = symbolsOf(item(path, `${text}\n`).document.sections);
  expect(symbols.map(({ section: { name, start, end } }) => `${name} ${start + 1}-${end}`).join(', ')).toBe(
    expected,
  );
});
