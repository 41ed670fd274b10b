const GRAMMAR = `a about above after again all also although always am an and another any anything are aren as at be
because been before being below between both but by can cannot could couldn did didn do does doesn doing don done due
during each eg either else etc even ever every for from further had has hasn have having he her here his how however ie
if in into is isn it its itself just ll may me might more most much must my no nor not now of off on once one only or
other otherwise our out over own per rather re same she should shouldn since so some something still such than that the
their them then there therefore these they this those though through thus to too under until up upon us ve very via was
wasn we were what when whenever where whether which while who whose why will with within without won would you your
das der des die el es est et la las le les los por que und wie где для как на не по что это`;

/** What people say about any change or ask about any code. */
const TALK = `actually already bug bugs caused causes chore closes correct correctly currently ensure explain feat fix
fixed fixes fixing happen happens improve incorrect incorrectly instead longer need needed needs please possible pr
previously problem proper properly regression see tell used using want way work working works wrong`;

export const STOP_WORDS: ReadonlySet<string> = new Set(`${GRAMMAR} ${TALK}`.split(/\s+/));

/** Mostly talk too, but now and then the very thing that is asked about. */
export const WEAK_WORDS: ReadonlySet<string> = new Set(
  `add added adds allow avoid case cases cause change changed changes commit issue issues like make makes prevent use
uses`.split(/\s+/),
);
