import { FileContent } from '../../../../src/node/documents/fileContent';

export async function redacted(text: string, fileName = 'notes.txt') {
  return (await FileContent.of(fileName, text).redact()).text;
}
