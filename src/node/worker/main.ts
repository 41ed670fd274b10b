import { parentPort } from 'node:worker_threads';
import { diskAnd } from '../disk';
import { LocalPacker } from '../localPacker';
import type { Progress } from '../request';
import { Channel } from './channel';
import type { HostMethods, WorkerMethods } from './protocol';

if (!parentPort) throw new Error('This file runs as a worker thread.');

const packer: LocalPacker = new LocalPacker({
  assets: __dirname,
  fileSystem: diskAnd({
    stat: (uri) => channel.call('stat', uri),
    list: (uri) => channel.call('list', uri),
    read: (uri) => channel.call('read', uri),
  }),
});

const channel = new Channel<WorkerMethods, HostMethods, Progress>(parentPort, {
  overview: (request, options) => packer.overview(request, options),
  pack: (request, options) => packer.pack(request, options),
  split: (request, options) => packer.split(request, options),
  find: (request, options) => packer.find(request, options),
  compare: ({ request, uri }) => packer.compare(request, uri),
  read: (request) => packer.read(request),
  suggest: (request, options) => packer.suggest(request, options),
  runTool: (request, options) => packer.runTool(request, options),
  notify: (changes) => packer.notify(changes),
});
