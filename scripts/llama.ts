import path from 'node:path';
import { ensureCondaPackage } from './conda';

const LLAMA_CPP_VERSION = '9222';

/** The path of llama.cpp's server, installed on first use. */
export async function ensureLlamaServer(): Promise<string> {
  return path.join(await ensureCondaPackage('llama.cpp', LLAMA_CPP_VERSION, 'cpu*'), 'bin', 'llama-server');
}
