import { parentPort } from 'node:worker_threads';
import { changesBetween, withChanges } from '../../../engine/selection/picks';
import { EMPTY_SELECTION } from '../../../engine/selection/selection';
import { Channel } from '../../platform/channel';
import { diskAnd } from '../../platform/disk';
import { LocalPacker } from '../localPacker';
import { createHeapTrimmer } from './heap';
import { ReportSender } from './reportTransfer';
import type { HostMethods, WorkerMethods } from './workerPacker';

if (!parentPort) throw new Error('This file runs as a worker thread.');

// Node warns that trimming the heap takes an experimental call. These listeners are this thread's alone.
process.removeAllListeners('warning');

const trimHeap = createHeapTrimmer();
let selection = EMPTY_SELECTION;
let lastReported = selection;
/** The last report was for a small change to the selection. */
let isTicking = false;

const packer: LocalPacker = new LocalPacker({
  assets: __dirname,
  // A collection after each tick would take a core from the editor while it redraws.
  afterWork: () => trimHeap({ inPause: isTicking }),
  fileSystem: diskAnd({
    stat: (uri) => channel.call('stat', uri),
    list: (uri) => channel.call('list', uri),
    read: (uri) => channel.call('read', uri),
  }),
  embed: (server, texts, { signal, timeoutMs }) =>
    channel.call('embed', { server, texts, timeoutMs }, { signal }),
});

const [reports, partials] = [new ReportSender(), new ReportSender()];

const channel = new Channel<WorkerMethods, HostMethods>(parentPort, {
  select: (latest) => void (selection = latest),
  reselect: (changes) => void (selection = withChanges(selection, changes)),
  async report({ method, request, since }, options) {
    isTicking = changesBetween(lastReported, selection) !== undefined;
    lastReported = selection;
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
