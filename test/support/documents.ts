// The smallest PDF, Word and Excel files that their readers take, made at run time.
import { strToU8, zipSync } from 'fflate';
import { deflateSync } from 'node:zlib';

interface PdfOptions {
  /** Entries of the font's dictionary. */
  font?: string;
  /** Of each page, and of the trailer. */
  pageEntries?: string;
  trailerEntries?: string;
}

/** A page is its lines, or its content stream. */
export function pdfOf(pages: (string[] | Buffer)[], options: PdfOptions = {}): Buffer {
  const { font = '/Subtype/Type1/BaseFont/Helvetica', pageEntries = '', trailerEntries = '' } = options;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, at) => `${4 + at * 2} 0 R`).join(' ')}]>>`,
    `<</Type/Font${font}>>`,
    ...pages.flatMap((page, at) => {
      const drawn = Array.isArray(page)
        ? `BT /F 9 Tf 11 TL 20 770 Td ${page.map((line) => `(${line}) Tj T*`).join(' ')} ET`
        : page;
      const stream = deflateSync(drawn).toString('latin1');
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + at * 2} 0 R${pageEntries}>>`,
        `<</Length ${stream.length}/Filter/FlateDecode>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${trailerEntries}>>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, 'latin1');
}

const SCHEMAS = 'http://schemas.openxmlformats.org';

/** `parts` has the content of `word/NAME.xml` by name, such as `footnotes`. */
export function docxOf(body: string, parts: Record<string, string> = {}): Buffer {
  const entries = Object.entries({ document: `<w:body>${body}</w:body>`, ...parts }).map(
    ([name, content]) => [
      `word/${name}.xml`,
      `<w:${name} xmlns:w="${SCHEMAS}/wordprocessingml/2006/main">${content}</w:${name}>`,
    ],
  );
  return zipOf(Object.fromEntries(entries));
}

/** Each text is a run of its own. */
export function paragraph(texts: string | string[], properties = ''): string {
  const runs = [texts].flat().map((text) => `<w:r><w:t xml:space="preserve">${text}</w:t></w:r>`);
  return `<w:p><w:pPr>${properties}</w:pPr>${runs.join('')}</w:p>`;
}

/** A date, or a time, by Excel's number for it. */
type Cell = string | number | boolean | { days: number } | undefined;

export function xlsxOf(sheets: Record<string, Cell[][]>): Buffer {
  const cellXml = (cell: Cell, address: string): string => {
    if (cell === undefined) return '';
    if (typeof cell === 'string') return `<c r="${address}" t="inlineStr"><is><t>${cell}</t></is></c>`;
    if (typeof cell === 'object') return `<c r="${address}" s="1"><v>${cell.days}</v></c>`;
    return `<c r="${address}" t="${typeof cell === 'number' ? 'n' : 'b'}"><v>${Number(cell)}</v></c>`;
  };
  const rowXml = (cells: Cell[], row: number): string =>
    `<row r="${row + 1}">${cells.map((cell, at) => cellXml(cell, String.fromCharCode(65 + at) + String(row + 1))).join('')}</row>`;
  const names = Object.keys(sheets);
  const relation = (id: string, type: string): string =>
    `<Relationship Id="${id}" Type="${SCHEMAS}/officeDocument/2006/relationships/${type}" Target="${id}.xml"/>`;
  return zipOf({
    'xl/workbook.xml': `<workbook xmlns:r="${SCHEMAS}/officeDocument/2006/relationships"><sheets>${names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="sheet${at}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${relation('styles', 'styles')}${names.map((_, at) => relation(`sheet${at}`, 'worksheet')).join('')}</Relationships>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      names.map((name, at) => [
        `xl/sheet${at}.xml`,
        `<worksheet><sheetData>${sheets[name].map(rowXml).join('')}</sheetData></worksheet>`,
      ]),
    ),
  });
}

function zipOf(parts: Record<string, string>): Buffer {
  const entries = Object.entries(parts).map(([name, text]) => [name, strToU8(text)] as const);
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}
