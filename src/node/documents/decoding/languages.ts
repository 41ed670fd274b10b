/** Characters that are frequent in everyday and technical prose. */
export const FREQUENT = {
  simplified:
    '的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于着下自之年过发后作里用道行所然家种事成方多经么去法学如都同现当没动面起看定天分还进好小部其些主样理心本前开但因只从想实日者意无力它与长把机十第公此已工使情明性知全三又关点正业外将两高间由问很最重并物手应向头文体相见被利什二等产或新己制身果加月话合回特代内信表化给世位次度门任常先通教原提立及比员解水名真论处义各入口认条平系气题活更别打变总何电数安少报才结反受目量感建务接必件计管期直资命金指许统区保至形便空决展科基非则却界达强即权设式完类记程失据错误输参返值请求获取配置始函象字符串号码列删除修改查询添读写存录户密检测试显示消息态连服器网络图选项标识型注释需调启处效败找格',
  traditional:
    '的一是不了在人有我他這個們中來上大為和國到以說時要就出會可也你對生能而子得於下自之年過發後作用行所成方多經法學如都同現當沒動面定分還進好小部其主理本前開但只從實日者無與長機第此已使明性全關點正外將間由問最重並應文體相被等或新果加合回內表化位次度常通解名處入數結目量建接必件計期資指統區式完類記程失錯誤輸參值請求取設始函字元串號碼列刪除修改查詢讀寫存錄密檔案測試顯示訊息態連器網路選項標型需效敗找格料',
  japanese:
    '日一人年大本中出時行事分上生自間前後合方場内定入部同新動通実発対作用使力数名文字列値設変更処理取得削除追加表示指無効有失敗成功終了開始初期化確認情報関引型必要可能不正存在読込書検索結果接続画面選択登録番号最小全現以下要求返呼保報告形式済見構',
  korean:
    '이다는의에을를하가고지로한기서사은도리자시수대어스정인일으있니습합없나아해부적전들제상보용그구것면만주라과여소성장원문동신우내게되경치화비위회계세요드트관할된모유무개공연조마미오중선실음행입터러식업방명진분파션함값설결재작간데거야단와없않됩했최초류력출환변호확택패버번형목록름처추삭검색필테크프코디메체읽저생속및때바반종료객래져옵클',
};

export interface Alphabet {
  readonly encodings: readonly string[];
  /** Its letters outside ASCII, in lower case, the most frequent first. */
  readonly letters: string;
  /** They stand among ASCII letters, rather than making words of their own. */
  readonly latin?: true;
  /** How unlikely a file in it is, in bits. */
  readonly rarity: number;
}

const WESTERN = { encodings: ['windows-1252'], latin: true, rarity: 0 } as const;
const CENTRAL = { encodings: ['windows-1250', 'iso-8859-2'], latin: true, rarity: 4 } as const;

export const ALPHABETS: readonly Alphabet[] = [
  { ...WESTERN, letters: 'éèàêçôîùâûëïœ' },
  { ...WESTERN, letters: 'üäöß' },
  { ...WESTERN, letters: 'óáíéñúü' },
  { ...WESTERN, letters: 'ãçáéíóõêúâàô' },
  { ...WESTERN, letters: 'èàùòéì' },
  { ...WESTERN, letters: 'äåöé' },
  { ...WESTERN, letters: 'åøæé' },
  { ...WESTERN, letters: 'ðíáþóæöúéý', rarity: 7 },
  { ...CENTRAL, letters: 'łęążóśćńź' },
  { ...CENTRAL, letters: 'íáéřýčěžšůúňťďľôäó' },
  { ...CENTRAL, letters: 'áéóöőíüúű' },
  { ...CENTRAL, letters: 'čšžćđ' },
  { ...CENTRAL, letters: 'ăşţîâ' },
  { encodings: ['windows-1254'], latin: true, rarity: 4, letters: 'ıİşüçğö' },
  { encodings: ['windows-1257'], latin: true, rarity: 7, letters: 'āšēīėųžąūįčņļęķģ' },
  {
    encodings: ['windows-1251', 'koi8-r', 'cp866', 'iso-8859-5', 'maccyrillic'],
    rarity: 0,
    letters: 'оеаинтсрвлкмдпуяыьзбгйчжхюшцщэфъё',
  },
  { encodings: ['windows-1251'], rarity: 2, letters: 'оаниіветрксдлумпязьбгйчжхцюшєїщфґў' },
  { encodings: ['windows-1253', 'iso-8859-7'], rarity: 5, letters: 'αοτεινρσπκημυλςίόάέδγήχωθύφώβξζψϊ' },
  { encodings: ['windows-1255'], rarity: 5, letters: 'יוהלתארמבנשעקדםפחכסןצטגזךףץ' },
  { encodings: ['windows-1256'], rarity: 5, letters: 'اليمرتونةدبعفسحكقصجأطخهإشغىزضذئثءظآؤ' },
  { encodings: ['windows-874'], rarity: 6, letters: 'าน่รอก้มเงัดีลยตวสไบหแิทปขคพชจใะู็ืุ์ำถผโฟซึณ' },
];

export interface Ideographic {
  readonly encoding: string;
  readonly frequent: string;
  /** The two-byte codes of the standard's first level: the characters in everyday use. */
  readonly everyday: readonly [first: number, last: number];
  /** Lower trail bytes belong to extensions. */
  readonly lowestTrail: number;
  readonly kana?: true;
  readonly rarity: number;
}

const JAPANESE = { frequent: FREQUENT.japanese, kana: true } as const;

export const IDEOGRAPHIC: readonly Ideographic[] = [
  { ...JAPANESE, encoding: 'shift_jis', everyday: [0x889f, 0x9872], lowestTrail: 0x40, rarity: 0 },
  { ...JAPANESE, encoding: 'euc-jp', everyday: [0xb0a1, 0xcfd3], lowestTrail: 0xa1, rarity: 3 },
  {
    encoding: 'gbk',
    frequent: FREQUENT.simplified,
    everyday: [0xb0a1, 0xd7f9],
    lowestTrail: 0xa1,
    rarity: 0,
  },
  {
    encoding: 'big5',
    frequent: FREQUENT.traditional,
    everyday: [0xa440, 0xc67e],
    lowestTrail: 0x40,
    rarity: 2,
  },
  { encoding: 'euc-kr', frequent: FREQUENT.korean, everyday: [0xb0a1, 0xc8fe], lowestTrail: 0xa1, rarity: 0 },
];
