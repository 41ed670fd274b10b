/** What programs print, with the workspace files that each is about. The frames of dependencies share names with `FILES`. */
export const FILES = [
  ...[
    'index.js',
    'src/server.js',
    'src/routes/user.js',
    'lib/router/layer.js',
    'src/loader.js',
    'src/app.ts',
  ],
  ...['shop/cart.py', 'shop/core.py', 'shop/__init__.py', 'shop/json/decoder.py', 'tests/test_cart.py'],
  ...['cmd/api/main.go', 'context.go', 'net/http/server.go', 'panic.go'],
  ...['api/src/main/java/com/acme/Cart.java', 'api/src/main/java/com/other/Cart.java'],
  ...['api/src/main/java/com/acme/util/ArrayList.java', 'api/src/main/java/com/acme/Method.java'],
  ...['src/main.rs', 'src/panicking.rs', 'src/runtime/task.rs'],
  ...['Shop/Orders/OrderService.cs', 'Shop/Program.cs', 'Shop/List.cs', 'src/parse.c', 'include/stdio.h'],
];

export const TRACES: Record<string, { text: string; files: string[] }> = {
  Node: {
    text: `TypeError: Cannot read properties of undefined (reading 'id')
    at getUser (/app/src/routes/user.js:12:25)
    at Layer.handle [as handle_request] (/app/node_modules/express/lib/router/layer.js:95:5)
    at /app/node_modules/express/index.js:284:15
    at async file:///app/src/server.js:40:3
    at Module._load (internal/modules/cjs/loader.js:878:14)
    at process.processTicksAndRejections (node:internal/process/task_queues:95:5)`,
    files: ['src/routes/user.js', 'src/server.js'],
  },
  'Node on Windows': {
    text: String.raw`Error: no
    at start (C:\Users\Jo Smith\index.js:3:9)
    at C:\Users\Jo Smith\shop\node_modules\express\lib\router\layer.js:95:5
    at file:///C:/Users/Jo%20Smith/shop/src/server.js:1:1`,
    files: ['index.js', 'src/server.js'],
  },
  'a browser': {
    text: `Uncaught Error: no\n    at render (http://localhost:5173/src/app.ts?t=1712345678:14:9)\n    at x (webpack:///./index.js:2:1)`,
    files: ['src/app.ts', 'index.js'],
  },
  Python: {
    text: `Traceback (most recent call last):
  File "<frozen runpy>", line 198, in _run_module_as_main
  File "/srv/.venv/lib/python3.12/site-packages/click/core.py", line 1157, in __call__
    return self.main(*args, **kwargs)
  File "/code/cart.py", line 31, in total
    return json.loads(text)
  File "/usr/lib/python3.12/json/__init__.py", line 346, in loads
  File "C:\\Python312\\Lib\\json\\decoder.py", line 337, in decode
json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)`,
    files: ['shop/cart.py'],
  },
  pytest: {
    text: `>       assert total([]) == 1\nE       assert 0 == 1\n\ntests/test_cart.py:7: AssertionError\nFAILED tests/test_cart.py::test_empty - assert 0 == 1`,
    files: ['tests/test_cart.py'],
  },
  Go: {
    text: `panic: runtime error: index out of range [3] with length 3

goroutine 1 [running]:
panic({0x10a2e40, 0xc000018030})
\t/usr/local/go/src/runtime/panic.go:770 +0x132
main.handle(...)
\t/go/src/app/cmd/api/main.go:21 +0x1d
github.com/gin-gonic/gin.(*Context).Next(...)
\t/root/go/pkg/mod/github.com/gin-gonic/gin@v1.9.1/context.go:174
net/http.(*conn).serve(0xc0001b2000)
\t/usr/local/go/src/net/http/server.go:2039 +0x6c8`,
    files: ['cmd/api/main.go'],
  },
  'Go with -trimpath': {
    text: `goroutine 1 [running]:\n\truntime/panic.go:770 +0x132\n\texample.com/shop/context.go:9 +0x1d`,
    files: ['context.go'],
  },
  Java: {
    text: `Exception in thread "main" java.lang.IndexOutOfBoundsException: Index 0 out of bounds for length 0
\tat java.base/java.util.ArrayList.get(ArrayList.java:427)
\tat com.acme.Cart$Line.<init>(Cart.java:18)
\tat org.junit.runners.Method.invoke(Method.java:59)`,
    files: ['api/src/main/java/com/acme/Cart.java'],
  },
  Rust: {
    text: `thread 'main' panicked at src/main.rs:1:42:
stack backtrace:
   0: __rustc::rust_begin_unwind
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/std/src/panicking.rs:689:5
   1: tokio::runtime::task::poll
             at /home/jo/.cargo/registry/src/index.crates.io-6f17d22bba15001f/tokio-1.37.0/src/runtime/task.rs:20:9
   2: shop::main
             at ./src/main.rs:1:42`,
    files: ['src/main.rs'],
  },
  'C#': {
    text: String.raw`System.NullReferenceException: Object reference not set to an instance of an object.
   at System.Collections.Generic.List.get_Item(Int32 index) in /_/src/libraries/System.Private.CoreLib/src/List.cs:line 150
   at Shop.Orders.OrderService.Place(Order order) in D:\a\1\s\Shop\Orders\OrderService.cs:line 42
   at Program.<Main>$(String[] args) in /src/Program.cs:line 8`,
    files: ['Shop/Orders/OrderService.cs', 'Shop/Program.cs'],
  },
  tsc: {
    text: `\x1b[96msrc/app.ts\x1b[0m:\x1b[93m3\x1b[0m:\x1b[93m7\x1b[0m - error TS2322: no\nsrc/server.js(10,5): error TS2304: no`,
    files: ['src/app.ts', 'src/server.js'],
  },
  gcc: {
    text: `../src/parse.c:14:5: error: too few arguments\n/usr/include/stdio.h:356:12: note: declared here`,
    files: ['src/parse.c'],
  },
  rustc: { text: `error[E0308]: mismatched types\n --> src/main.rs:2:18\n  |`, files: ['src/main.rs'] },
};
