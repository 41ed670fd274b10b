import { parentPort } from 'node:worker_threads';
import { withChanges } from '../../../engine/selection/picks';
import { EMPTY_SELECTION } from '../../../engine/selection/selection';
import { Channel, type Port } from '../../platform/channel';
import { diskAnd } from '../../platform/disk';
import { surviveFileSizeLimit } from '../../platform/writeAtomically';
import { LocalPacker } from '../localPacker';
import { createHeapTrimmer } from './heap';
import { ReportSender } from './reportTransfer';
import type { HostMethods, WorkerMethods } from './workerPacker';

const host: Port = parentPort ?? {
  on: (event, listener) => process.on(event, listener),
  postMessage: (message) => void process.send?.(message),
};
// The extension host may end without a word, and work that is under way would keep this process alive.
process.on('disconnect', () => process.exit());
surviveFileSizeLimit();
// Node warns that trimming the heap takes an experimental call. These listeners are the worker's alone.
process.removeAllListeners('warning');

let selection = EMPTY_SELECTION;

const packer: LocalPacker = new LocalPacker({
  assets: __dirname,
  afterUpkeep: createHeapTrimmer(),
  fileSystem: diskAnd({
    stat: (uri) => channel.call('stat', uri),
    list: (uri) => channel.call('list', uri),
    read: (uri) => channel.call('read', uri),
  }),
  embed: (server, texts, { signal, timeoutMs }) =>
    channel.call('embed', { server, texts, timeoutMs }, { signal }),
});

const [reports, partials] = [new ReportSender(), new ReportSender()];

const channel = new Channel<WorkerMethods, HostMethods>(host, {
  select: (latest) => void (selection = latest),
  reselect: (changes) => void (selection = withChanges(selection, changes)),
  async report({ method, request, since }, options) {
    const answer = await packer[method]({ ...request, selection }, options);
    if (method === 'partialOverview') return partials.send(answer, since, true);
    if (method === 'overview') partials.forget();
    return reports.send(answer, since, method === 'overview');
  },
  find: (request, options) => packer.find(request, options),
  compare: (args) => packer.compare(...args),
  count: ([input, tokenizer], options) => packer.count(input, tokenizer, options),
  read: (request) => packer.read(request),
  requested: (request, options) => packer.requested(request, options),
  suggest: (request, options) => packer.suggest(request, options),
  related: (request, options) => packer.related(request, options),
  runTool: (request, options) => packer.runTool(request, options),
  planEdits: (request) => packer.planEdits(request),
  notify: (changes) => packer.notify(changes),
  handOver: () => packer.handOver(),
  takeOver: (handover) => packer.takeOver(handover),
});
