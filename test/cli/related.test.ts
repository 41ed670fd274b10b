import { describe, expect, test } from 'vitest';
import { repositoryWith, runGit, writeFiles } from '../support/folders';
import { cli } from '../support/product';

const functions = (name: string, count: number) =>
  Array.from(
    { length: count },
    (_, n) => `def ${name}_${n}(order):\n    assert order.amount == ${n}\n    return order.total\n\n\n`,
  ).join('');
const TAX = 'def tax_rate(country):\n    return RATES[country]\n';
const CART =
  'from shop.tax import tax_rate\n\n\ndef cart_total(items):\n    return sum(items) * tax_rate("de")\n';

function shop() {
  const root = repositoryWith({
    'shop/tax.py': `${functions('duty', 150)}${TAX}`,
    'shop/cart.py': `${CART}\n\ndef empty_cart():\n    return []\n`,
    'shop/checkout.py': `from shop import cart\n\n\n${functions('step', 150)}def pay(items):\n    return cart.cart_total(items)\n`,
    'shop/admin.py':
      'from shop import cart\n\n\ndef reset():\n    # Not cart_total.\n    return cart.empty_cart()\n',
    'web/cart.js': 'function show() {\n  return cart_total();\n}\n',
    'tests/conftest.py': `${functions('helper', 50)}@pytest.fixture\ndef basket():\n    return [90417]\n`,
    'tests/test_cart.py': `from shop.cart import cart_total\n\n\n${functions('test_order', 150)}def test_price(basket):\n    assert cart_total(basket) == 2\n`,
  });
  runGit(root, 'add', '.');
  runGit(root, 'commit', '--quiet', '-m', 'Start');
  return root;
}

describe('--related', () => {
  test('adds the definitions, callers and tests of the lines, and names them', () => {
    const { out, err } = cli(shop(), ['pack', 'shop/cart.py:4-5', '--related']);
    expect(err).toContain(
      'Added definitions in shop/tax.py; callers in shop/checkout.py; tests in tests/test_cart.py.',
    );
    for (const text of [TAX, 'def pay(items):', 'def test_price(basket):']) expect(out).toContain(text);
    expect(out).not.toMatch(/def (duty|step|test_order)_/);
  });

  test('is offered for a diff, and alone starts from the uncommitted changes', () => {
    const root = shop();
    writeFiles(root, { 'shop/cart.py': `${CART}\n\ndef empty_cart():\n    return ()\n` });
    expect(cli(root, ['pack', '--diff']).err).toContain('--related adds');
    const { out, err } = cli(root, ['pack', '--related']);
    expect(out).toMatch(/\+ {4}return \(\)[^]*def reset\(\):/);
    expect(err).not.toContain('--related adds');
  });

  test('obeys the skip rules, and says when there is nothing', () => {
    const root = shop();
    expect(cli(root, ['pack', 'shop/cart.py:4-5', '--related', '--exclude', 'tax.py']).out).not.toContain(
      TAX,
    );
    expect(cli(root, ['pack', '.', '--related']).err).toContain('Found no related code');
  });
});

test("a failing test's output brings the test, its fixture, the code that it runs and the uncommitted change", () => {
  const root = shop();
  writeFiles(root, {
    'shop/tax.py': `${functions('duty', 150)}${TAX.replace('RATES[country]', '31337')}`,
    'run.log':
      '=== test session starts ===\nE   assert order.amount == 2\nFAILED tests/test_cart.py::test_price - AssertionError\n',
  });
  const { out } = cli(root, ['pack', 'shop', 'tests', '--log', 'run.log', '--budget', '1500']);
  for (const text of ['def test_price(basket):', 'return [90417]', 'return sum(items)', 'return 31337'])
    expect(out).toContain(text);
  expect(out.match(/def test_order_/g)?.length ?? 0).toBeLessThan(5);
});
