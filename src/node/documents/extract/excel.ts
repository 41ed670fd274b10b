import type { Extracted } from './formats';
import { tableRow } from './tableRow';

/** Each sheet under a heading, a line for each row. Empty rows become one empty line. */
export async function excelText(archive: Uint8Array): Promise<Extracted> {
  const { default: readWorkbook } = await import('read-excel-file/universal');
  const sheets = await readWorkbook(new Uint8Array(archive).buffer);
  const sections = sheets.map(({ sheet, data }) => {
    const rows = data.map((row) => tableRow(row.map(cellText))).join('\n');
    return `# Sheet: ${sheet}\n\n${rows.replace(/\n{3,}/g, '\n\n').trim() || '[This sheet is empty.]'}\n`;
  });
  return { text: sections.join('\n') };
}

/** Excel shows 15 digits; a stored sum such as 0.30000000000000004 has more. */
const DIGITS = 15;

function cellText(value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number')
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(DIGITS)));
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  return value instanceof Date ? dateText(value) : '';
}

/** To the second. A time without a date is stored as one on the day before Excel's calendar begins. */
function dateText(date: Date): string {
  const rounded = new Date(Math.round(date.getTime() / 1000) * 1000);
  if (Number.isNaN(rounded.getTime())) return '[invalid date]';
  const [day = '', time = ''] = rounded.toISOString().slice(0, -5).split('T');
  if (day === '1899-12-30') return time;
  return time === '00:00:00' ? day : `${day} ${time}`;
}
