import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { startEmbeddingsServer } from '../support/modelServers';
import {
  code,
  configure,
  copied,
  eventually,
  extension,
  reported,
  run,
  shown,
  startEachTestAfresh,
  uri,
  write,
} from './support/contextFit';

const REFUND = 'export function refundInvoice(invoice) {\n  return invoice.total * -1;\n}\n';
const SHOP = { 'billing.ts': `${code(400)}\n${REFUND}\n${code(400)}`, 'other.ts': code(800) };

async function selectShop() {
  write(SHOP);
  await configure('budget.tokens', 3000);
  await run('add', uri());
}

describe('A task', () => {
  startEachTestAfresh();

  it('keeps what it needs, opens the diff there, and numbers the lines on request', async () => {
    await selectShop();
    await run('setTask', 'refundInvoice has the wrong sign');
    await eventually(() => {
      const [{ lines, why }] = reported('billing.ts')!.deductions!;
      assert.ok(lines[0] <= 403 && lines[1] >= 403 && why !== '');
    });
    assert.ok((await copied()).includes(REFUND));
    await run('openFile', `${uri('billing.ts')}`);
    await eventually(() => {
      const { document, selection } = vscode.window.visibleTextEditors.find(
        (editor) => editor.document.uri.query === 'kept',
      )!;
      const [first] = reported('billing.ts')!.deductions![0].lines;
      assert.ok(selection.start.line > 0);
      assert.equal(document.lineAt(selection.start).text, SHOP['billing.ts'].split('\n')[first - 1]);
    });
    await configure('lineNumbers', true);
    assert.match(await copied(), /^\s*403\D+return invoice\.total/m);
  });

  it('gets suggestions from the whole workspace, and accepting adds them', async () => {
    write({ 'parcel.ts': 'export function weighParcel() {}\n', 'other.ts': code(5) });
    await run('setTask', 'weighParcel');
    // The list opens before its items arrive, and accepting it then adds nothing, so the whole step repeats.
    await eventually(async () => {
      let isDone = false;
      void run('suggestFiles').then(() => (isDone = true));
      await eventually(async () => {
        await vscode.commands.executeCommand('workbench.action.acceptSelectedQuickOpenItem');
        assert.ok(isDone);
      });
      assert.ok(extension.exports.live.status.counting || extension.exports.live.status.fit);
    });
    await eventually(() => assert.deepEqual(Object.keys(shown()), ['parcel.ts']));
  });
});

describe('Map only', () => {
  startEachTestAfresh();

  it('leaves out the text of a folder, but for a file whose text is included again', async () => {
    write({ 'lib/billing.ts': REFUND, 'lib/b.txt': 'second', 'c.txt': 'third' });
    await run('add', uri());
    await run('mapOnly', uri('lib'));
    await run('includeText', uri('lib/b.txt'));
    const pack = await copied();
    assert.match(pack, /billing\.ts.*refundInvoice/);
    assert.ok(pack.includes('second') && pack.includes('third') && !pack.includes('invoice.total'));

    await eventually(() => assert.ok(reported('lib/billing.ts')?.mapOnly));
    await run('openFile', `${uri('lib/billing.ts')}`);
    assert.ok(vscode.window.tabGroups.activeTabGroup.activeTab!.input instanceof vscode.TabInputText);
  });

  it('covers the whole pack but its pins, until Clear, and never a copy from the Explorer', async () => {
    write({ 'billing.ts': REFUND, 'b.txt': 'second' });
    await run('add', uri());
    await run('pin', uri('b.txt'));
    await run('toggleMapOnly');
    await eventually(() => assert.ok(reported('billing.ts')?.mapOnly));
    assert.match(await copied(), /^(?!.*invoice\.total).*second/s);
    assert.ok((await copied(uri('billing.ts'))).includes(REFUND));
    await run('clear');
    await run('add', uri());
    assert.ok((await copied()).includes(REFUND));
  });
});

describe('Embeddings', () => {
  startEachTestAfresh();
  let server: Awaited<ReturnType<typeof startEmbeddingsServer>>;
  beforeEach(async () => {
    server = await startEmbeddingsServer();
    await configure('embeddings.url', server.url);
  });
  afterEach(() => server.close());

  it('wait for a task, show their progress, and are cached', async () => {
    await configure('embeddings.model', 'slow');
    await selectShop();
    await copied();
    assert.equal(server.requests.length, 0);

    let open!: () => void;
    server.gate = new Promise((resolve) => (open = resolve));
    await run('setTask', 'refundInvoice');
    await eventually(() =>
      assert.match(extension.exports.live.status.progress?.activity ?? '', /^Embedding/),
    );
    open();
    await eventually(() => assert.ok(reported('billing.ts')?.deductions));
    assert.deepEqual(extension.exports.live.status.fit!.notices, []);
    assert.equal(extension.exports.live.status.progress, undefined);
    assert.equal(server.requests[0].model, 'slow');

    server.requests.length = 0;
    assert.ok((await copied()).includes(REFUND));
    assert.ok(!JSON.stringify(server.requests).includes('compute'));
  });

  it('give way to words, with a notice, when the endpoint fails', async () => {
    server.status = 404;
    await configure('embeddings.model', 'missing');
    await selectShop();
    await run('setTask', 'refundInvoice');
    await eventually(() => assert.equal(extension.exports.live.status.fit?.notices?.length, 1));
    assert.ok((await copied()).includes(REFUND));
  });
});
