import { parentPort } from 'node:worker_threads';
import { EMPTY_SELECTION } from '../../../engine/selection/selection';
import { Channel } from '../../platform/channel';
import { diskAnd } from '../../platform/disk';
import type { Progress } from '../../platform/yieldToEventLoop';
import { LocalPacker } from '../localPacker';
import type { HostMethods, WorkerMethods } from './protocol';
import { ReportSender } from './reportTransfer';

if (!parentPort) throw new Error('This file runs as a worker thread.');

const packer: LocalPacker = new LocalPacker({
  assets: __dirname,
  fileSystem: diskAnd({
    stat: (uri) => channel.call('stat', uri),
    list: (uri) => channel.call('list', uri),
    read: (uri) => channel.call('read', uri),
  }),
});

const reports = new ReportSender();
let selection = EMPTY_SELECTION;

const channel = new Channel<WorkerMethods, HostMethods, Progress>(parentPort, {
  select: (latest) => void (selection = latest),
  overview: async ({ request, since }, options) =>
    reports.sendOverview(await packer.overview({ ...request, selection }, options), since),
  partialOverview: async ({ request, since }, options) =>
    reports.send(await packer.partialOverview({ ...request, selection }, options), since),
  pack: async ({ request, since }, options) =>
    reports.send(await packer.pack({ ...request, selection }, options), since),
  split: async ({ request, since }, options) =>
    reports.send(await packer.split({ ...request, selection }, options), since),
  find: (request, options) => packer.find(request, options),
  compare: ({ request, uri }) => packer.compare(request, uri),
  read: (request) => packer.read(request),
  suggest: (request, options) => packer.suggest(request, options),
  runTool: (request, options) => packer.runTool(request, options),
  notify: (changes) => packer.notify(changes),
});
