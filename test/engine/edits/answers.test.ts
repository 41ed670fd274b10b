// Whole answers, as models write them.
import { describe, test } from 'vitest';
import { block, type Case, check, text, whole } from './check';
import { CART, FIXED_CART, FIXED_MONEY, FIXED_STOCK, MONEY, README, SHOP, STOCK } from './shop';

function cases(title: string, table: Record<string, Omit<Case, 'files'>>) {
  describe(title, () => {
    test.each(Object.entries(table))('%s', (_, given) => check({ files: SHOP, ...given }));
  });
}

const cart = { 'src/cart.ts': FIXED_CART };
const money = { 'src/money.ts': FIXED_MONEY };
const stock = { 'app/stock.py': FIXED_STOCK };
const CART_BLOCK = block('src/cart.ts', '    sum += item.price;', '    sum += item.price * item.quantity;');

cases('search/replace blocks', {
  'two files under headings, then usage and a command': {
    answer: text`
There are two separate bugs.

### 1. ´src/cart.ts´

´subtotal´ ignores the quantity, unlike what ´README.md´ promises.

'''typescript
<<<<<<< SEARCH
    sum += item.price;
=======
    sum += item.price * item.quantity;
>>>>>>> REPLACE
'''

### 2. Round to cents

**src/money.ts**
'''typescript
<<<<<<< SEARCH
  return Math.round(value);
=======
  return Math.round(value * 100) / 100;
>>>>>>> REPLACE
'''

You can now call it like this:

'''typescript
subtotal([{ name: 'tea', price: 1.25, quantity: 2 }]); // 2.5
'''

To check ´src/cart.ts´, run:

'''bash
npx vitest run
'''
`,
    changed: { ...cart, ...money },
  },
  'in a list item, with the path inside the fence and the indentation lost': {
    answer: text`
1. Guard the removal:

   '''python
   app/stock.py
   <<<<<<< SEARCH
   self.counts[name] -= count
   =======
   if not self.has(name):
       raise KeyError(name)
   self.counts[name] -= count
   >>>>>>> REPLACE
   '''

2. Restart the server.
`,
    changed: stock,
  },
  'spaces for tabs': {
    answer: block('main.go', '        run()', '        for range 3 {\n            run()\n        }'),
    changed: { 'main.go': SHOP['main.go'].replace('\t\trun()', '\t\tfor range 3 {\n\t\t\trun()\n\t\t}') },
  },
  'spaces for tabs, under a search that is not indented': {
    answer: block('main.go', 'func main() {', 'func run() {\n    work()\n}\n\nfunc main() {'),
    changed: { 'main.go': SHOP['main.go'].replace('func main', 'func run() {\n\twork()\n}\n\n$&') },
  },
  'an empty search for a new file': {
    answer: `I moved the rate into its own module.\n\n${block('src/tax.ts', '', 'export const RATE = 0.2;')}`,
    changed: { 'src/tax.ts': 'export const RATE = 0.2;\n' },
  },
  'a bare file name': { answer: CART_BLOCK.replace('src/cart.ts', '`cart.ts`:'), changed: cart },
  'a draft in the reasoning': {
    answer: `<think>\nPerhaps:\n${block('src/cart.ts', '  let sum = 0;', '  let sum = 1;')}No.\n</think>\n${CART_BLOCK}`,
    changed: cart,
  },
  'a fence inside the block': {
    answer: block('README.md', '```sh\nnpm install\n```', '```sh\nnpm ci\n```'),
    changed: { 'README.md': README.replace('npm install', 'npm ci') },
  },
  'the outcome shown afterwards': {
    answer: text`
${CART_BLOCK}
The loop in ´src/cart.ts´ now reads:

'''ts
for (const item of items) {
  sum += item.price * item.quantity;
}
'''
`,
    changed: cart,
  },
  'a search in two places': {
    answer: block('src/cart.ts', '    return 0;', '    return NaN;'),
    refused: { 'src/cart.ts': 'several places: line 19, line 26' },
  },
  'an invented search refuses its whole file, and no other': {
    answer:
      CART_BLOCK +
      block('src/cart.ts', '  const fee = 5;', '  const fee = 6;') +
      block('src/money.ts', MONEY.trimEnd(), FIXED_MONEY.trimEnd()),
    changed: money,
    refused: { 'src/cart.ts': 'Edit 2 of 2' },
  },
  'a replacement that leaves out code': {
    answer: block(
      'src/cart.ts',
      '  let sum = 0;\n  for (const item of items) {\n    sum += item.price;\n  }',
      '  let sum = 0.0;\n  // ... existing code ...',
    ),
    refused: { 'src/cart.ts': 'stands for other lines' },
  },
});

cases('diffs and patches', {
  'wrong numbers, and two files in one fence': {
    answer: text`
Apply this with ´git apply´:

'''diff
--- a/src/cart.ts
+++ b/src/cart.ts
@@ -1,5 +1,5 @@
   for (const item of items) {
-    sum += item.price;
+    sum += item.price * item.quantity;
   }
--- a/app/stock.py
+++ b/app/stock.py
@@ -40,3 +40,9 @@ class Stock:

     def remove(self, name, count):
+        if not self.has(name):
+            raise KeyError(name)
         self.counts[name] -= count
'''
`,
    changed: { ...cart, ...stock },
  },
  'no headers at all': {
    answer: text`
The fix is one line in ´src/money.ts´:

'''diff
-  return Math.round(value);
+  return Math.round(value * 100) / 100;
'''
`,
    changed: money,
  },
  'a space after each sign': {
    answer: text`
In ´src/cart.ts´:

'''diff
- sum += item.price;
+ sum += item.price * item.quantity;
'''
`,
    changed: cart,
  },
  'no fence, and a list after it': {
    answer: text`
--- src/money.ts
+++ src/money.ts
@@ ... @@
 export function round(value: number): number {
-  return Math.round(value);
+  return Math.round(value * 100) / 100;
 }

- Prices now keep their cents.
- Nothing else changes.
`,
    changed: money,
  },
  'a new, a deleted and a renamed file': {
    answer: text`
'''diff
diff --git a/src/tax.ts b/src/tax.ts
new file mode 100644
--- /dev/null
+++ b/src/tax.ts
@@ -0,0 +1 @@
+export const RATE = 0.2;
diff --git a/.gitignore b/.gitignore
deleted file mode 100644
--- a/.gitignore
+++ /dev/null
@@ -1 +0,0 @@
-node_modules
diff --git a/src/money.ts b/src/cents.ts
similarity index 100%
rename from src/money.ts
rename to src/cents.ts
'''
`,
    changed: {
      'src/tax.ts': 'export const RATE = 0.2;\n',
      '.gitignore': null,
      'src/money.ts': null,
      'src/cents.ts': MONEY,
    },
  },
  'a patch in a shell command, whose heading tells two places apart': {
    answer: text`
'''bash
apply_patch <<'PATCH'
*** Begin Patch
*** Update File: src/cart.ts
@@ export function total(items: Item[]): number {
   if (items.length === 0) {
-    return 0;
+    return NaN;
   }
*** Update File: src/money.ts
*** Move to: src/cents.ts
@@
-  return Math.round(value);
+  return Math.round(value * 100) / 100;
*** Add File: src/tax.ts
+export const RATE = 0.2;
*** Delete File: main.go
*** End Patch
PATCH
'''
`,
    changed: {
      'src/cart.ts': CART.replace(/return 0;(?=\n {2}}\n {2}return subtotal\(items\) \+)/, 'return NaN;'),
      'src/money.ts': null,
      'src/cents.ts': FIXED_MONEY,
      'src/tax.ts': 'export const RATE = 0.2;\n',
      'main.go': null,
    },
  },
  'an indented patch': {
    answer: text`
1. Apply:
   '''
   *** Begin Patch
   *** Update File: src/money.ts
   @@
   -  return Math.round(value);
   +  return Math.round(value * 100) / 100;
   *** End Patch
   '''
`,
    changed: money,
  },
  'too many hunks': {
    answer: `--- a/src/cart.ts\n+++ b/src/cart.ts\n${'@@\n-a\n+b\n'.repeat(501)}`,
    refused: { 'src/cart.ts': 'more than 500 edits' },
  },
  'a hunk in two places, with numbers that mean nothing': {
    answer:
      '```diff\n--- a/src/cart.ts\n+++ b/src/cart.ts\n@@ -1,1 +1,1 @@\n-    return 0;\n+    return NaN;\n```\n',
    refused: { 'src/cart.ts': 'several places' },
  },
});

cases('whole files', {
  'named in a comment, and in the info string': {
    answer: text`
Here are both files.

'''ts
// src/cart.ts

${FIXED_CART}'''

'''python title="app/stock.py"
${FIXED_STOCK}'''
`,
    changed: { ...cart, ...stock },
  },
  'in a sentence': {
    answer: `Here's the updated \`src/cart.ts\`:\n\n\`\`\`ts\n${FIXED_CART}\`\`\`\n\n**What changed:** the quantity counts.`,
    changed: cart,
  },
  'a new file': {
    answer: 'Create a new file `src/tax.ts`:\n\n```ts\nexport const RATE = 0.2;\n```\n',
    changed: { 'src/tax.ts': 'export const RATE = 0.2;\n' },
  },
  'Markdown in a fence as long as its own': {
    answer: `**README.md**\n\n\`\`\`markdown\n${README.replace('small', 'tiny')}\`\`\`\n\nDone.\n`,
    changed: { 'README.md': README.replace('small', 'tiny') },
  },
  'Markdown whose own fence has no language': {
    answer: `**README.md**\n\n\`\`\`markdown\n${README.replace('```sh', '```')}\`\`\`\n`,
    refused: { 'README.md': 'fences of its own' },
  },
  'two alternatives': {
    answer: `Option A:\n${whole('src/money.ts', FIXED_MONEY)}Option B:\n${whole('src/money.ts', MONEY.replace('Math.round', 'Math.ceil'))}`,
    refused: { 'src/money.ts': 'two versions' },
  },
  'a body folded into its line': {
    answer: whole('src/cart.ts', FIXED_CART.replace(/Item \{[^}]*\}/, 'Item { /* unchanged */ }')),
    refused: { 'src/cart.ts': 'stands for other lines' },
  },
  'dots for a body in Python': {
    answer: whole('app/stock.py', FIXED_STOCK.replace('self.counts = {}', '...')),
    refused: { 'app/stock.py': 'stands for other lines' },
  },
});

cases('gaps and fragments', {
  'gaps around the change': {
    answer: text`
'''ts:src/cart.ts
// ... existing code ...
  for (const item of items) {
    sum += item.price * item.quantity;
  }
  return round(sum);
// ... existing code ...
'''
`,
    changed: cart,
  },
  'gaps in words, inside a class': {
    answer: text`
**app/stock.py**

'''python
# ... imports ...

class Stock:
    # ... other methods unchanged ...

    def remove(self, name, count):
        if not self.has(name):
            raise KeyError(name)
        self.counts[name] -= count
        log.info("removed %s", name)

    # rest of the class remains the same
'''
`,
    changed: stock,
  },
  'one function under its path': {
    answer: text`
### src/cart.ts

'''ts
export function subtotal(items: Item[]): number {
  let sum = 0;
  for (const item of items) {
    sum += item.price * item.quantity;
  }
  return round(sum);
}
'''
`,
    changed: cart,
  },
  'a rewritten function after a line of context': {
    answer: text`
**src/cart.ts**
'''ts
// ... existing code ...
}

export function shipping(items: Item[]): number {
  const isFree = items.length === 0 || subtotal(items) > 50;
  return isFree ? 0 : 5;
}

// ... existing code ...
'''
`,
    changed: {
      'src/cart.ts': CART.replace(
        /if \(items[^?]*\?/,
        'const isFree = items.length === 0 || subtotal(items) > 50;\n  return isFree ?',
      ),
    },
  },
  'a function whose new end is that of the next one': {
    answer: text`
**src/cart.ts**
'''ts
// ... existing code ...
export function shipping(items: Item[]): number {
  log(items);
  return subtotal(items) + shipping(items);
}
'''
`,
    refused: { 'src/cart.ts': 'several places' },
  },
  'a new function between gaps, with no neighbour': {
    answer: text`
**src/cart.ts**
'''ts
// ... existing code ...

export function count(items: Item[]): number {
  return items.length;
}

// ... existing code ...
'''
`,
    refused: { 'src/cart.ts': 'unchanged lines' },
  },
  'a new function that starts like the old ones': {
    answer: text`
**src/cart.ts**
'''ts
export function tax(items: Item[]): number {
  if (items.length === 0) {
    return 0;
  }
  return subtotal(items) * 0.2;
}
'''
`,
    refused: { 'src/cart.ts': 'unchanged lines' },
  },
  'neighbours that occur twice': {
    answer: text`
**src/cart.ts**
'''ts
// ...
  if (items.length === 0) {
    console.warn('empty');
    return 0;
  }
// ...
'''
`,
    refused: { 'src/cart.ts': 'several places' },
  },
  'no gap after the last lines, so the rest may be meant to go': {
    answer: text`
**app/stock.py**
'''python
    # ... existing code ...
    def remove(self, name, count):
        self.counts[name] -= count
        log.info("removed %s", name)
'''
`,
    refused: { 'app/stock.py': 'below its last line' },
  },
});

cases('before and after', {
  'under headings': {
    answer: text`
## src/cart.ts

**Before:**
'''ts
sum += item.price;
'''

**After:**
'''ts
sum += item.price * item.quantity;
'''
`,
    changed: cart,
  },
  'in a sentence': {
    answer: text`
In ´src/money.ts´, replace this line:

'''ts
  return Math.round(value);
'''

with:

'''ts
  return Math.round(value * 100) / 100;
'''
`,
    changed: money,
  },
  'only to explain a whole file': {
    answer: text`
${whole('src/cart.ts', FIXED_CART)}
What changed in ´src/cart.ts´:

Before:
'''ts
sum += price
'''
After:
'''ts
sum += price * quantity
'''
`,
    changed: cart,
  },
});

cases('no edits', {
  'an explanation that quotes the code': {
    answer: text`
The total is computed in ´src/cart.ts´:

'''ts
export function total(items: Item[]): number {
  // ...
  return subtotal(items) + shipping(items);
}
'''

'''1:3:src/money.ts
${MONEY}'''

For example, ´app/stock.py´ could be used like this:

'''python
stock = Stock()
stock.add("tea", 3)
'''
`,
  },
  'a listing and a trace': {
    answer: text`
The layout is:

'''
src/cart.ts
src/money.ts
'''

Running ´app/stock.py´ prints:

'''
KeyError: 'tea'
'''
`,
  },
  'lines to add to a small file': {
    answer: 'Add this to your ignore file:\n\n```gitignore\n# .gitignore\ndist\n```\n',
  },
  'usage under a comment with the path': {
    answer: 'Example usage:\n\n```ts\n// src/main.ts\nconsole.log(total([]));\n```\n',
  },
  'the original under its path': {
    answer: `**app/stock.py** (before)\n\`\`\`py\n${STOCK.replace('info', 'debug')}\`\`\`\n`,
  },
});

cases('answers that are cut off', {
  'in a block': {
    answer: `${CART_BLOCK}\nsrc/money.ts\n\`\`\`\n<<<<<<< SEARCH\n  return Math.round(value);\n=======\n  return Math.ro`,
    changed: cart,
    refused: { 'src/money.ts': 'ends in the middle' },
  },
  'in a fence': {
    answer: `**src/cart.ts**\n\`\`\`ts\n${FIXED_CART.slice(0, -20)}`,
    refused: { 'src/cart.ts': 'ends in the middle' },
  },
  'in a tag': {
    answer: `<file path="src/cart.ts">\n${FIXED_CART}`,
    refused: { 'src/cart.ts': 'ends in the middle' },
  },
  'in a diff': {
    answer:
      '```diff\n--- a/src/money.ts\n+++ b/src/money.ts\n@@ -2 +2 @@\n-  return Math.round(value);\n+  ret',
    refused: { 'src/money.ts': 'ends in the middle' },
  },
  'in a patch': {
    answer: '*** Begin Patch\n*** Update File: src/money.ts\n@@\n-  return Math.round(value);\n',
    refused: { 'src/money.ts': 'ends in the middle' },
  },
});

cases('copied from a chat site', {
  'with its buttons, and no fences': {
    answer: CART_BLOCK.replace('```', 'typescript\nCopy\nEdit').replace('```', 'Was this helpful?'),
    changed: cart,
  },
  'with CRLF': { answer: CART_BLOCK.replaceAll('\n', '\r\n'), changed: cart },
  'indented with no-break spaces': {
    answer: whole(
      'src/cart.ts',
      FIXED_CART.replace(/^ +/gm, (indent) => indent.replaceAll('  ', '\u00a0 ')),
    ),
    changed: cart,
  },
  'all in one fence': { answer: `\`\`\`\`markdown\nThe fix:\n\n${CART_BLOCK}\`\`\`\`\n`, changed: cart },
  'a diff with the text after it': {
    answer: text`
diff
Copy code
--- a/src/money.ts
+++ b/src/money.ts
@@ -1,3 +1,3 @@
 export function round(value: number): number {
-  return Math.round(value);
+  return Math.round(value * 100) / 100;
 }
This keeps the cents.
`,
    changed: money,
  },
});
