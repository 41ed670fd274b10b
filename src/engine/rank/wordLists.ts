import { stemOf } from './words';

/** Mostly talk about code or about a bug, but now and then the very thing that is asked about. */
const TALK = `able actual add additional affect allow alternative appear approach architectural architecture avoid bad bar
behavior behaviour believe best better case cause certain change code codebase commit consider current describe
description design different exactly example expect feature find fine follow foo found good hello help idea impact
implement implementation implication information intended issue know latest least let like linux look macos maintain make
many maybe mean mechanism minimal note occur prevent probably produce provide purpose question really reason related
relationship relevant report reproduce reproduction result right role scenario screenshot seem semantic show similar simple
simply snippet solution specific step suggest summary support sure thank thing think tried try ubuntu use useful version
versus`;

const TALK_STEMS: ReadonlySet<string> = new Set(TALK.split(/\s+/).map(stemOf));

export function isTalk(stem: string): boolean {
  return TALK_STEMS.has(stem);
}

/** People write the word, and code has its abbreviation. */
const ABBREVIATIONS = `absolute=abs address=addr allocate=alloc application=app argument=arg asynchronous=async attribute=attr
authentication=auth authorization=auth automatic=auto boolean=bool buffer=buf button=btn calculate=calc callback=cb
certificate=cert character=char coefficient=coeff column=col command=cmd concatenate=concat condition=cond
configuration=config=conf=cfg=configure connection=conn constant=const context=ctx coordinate=coord current=cur
database=db declaration=decl definition=def delete=del dependency=dep descriptor=desc destination=dest=dst
dictionary=dict difference=diff dimension=dim directory=dir distribution=dist document=doc=documentation element=elem
enumeration=enum environment=env error=err evaluate=eval exception=exc execute=exec expression=expr extension=ext
format=fmt frequency=freq function=func identifier=id image=img index=idx=indices information=info
initialize=init=initialization=initialise instantiate=init integer=int iterator=iter language=lang length=len
library=lib manager=mgr matrix=matrices maximum=max memory=mem message=msg minimum=min multiply=mul=multiplication
navigation=nav number=num object=obj operator=op option=opt original=orig package=pkg parameter=param password=passwd
permission=perm pointer=ptr polynomial=poly position=pos previous=prev property=prop receive=recv reference=ref
regex=regexp repository=repo representation=repr request=req response=resp sequence=seq source=src specification=spec
standard=std statement=stmt statistic=stat string=str substitute=sub synchronous=sync=synchronize temporary=temp=tmp
timezone=tz transaction=txn utility=util value=val variable=var vector=vec`;

const SPELLINGS: ReadonlyMap<string, readonly string[]> = new Map(
  ABBREVIATIONS.split(/\s+/).flatMap((group) => {
    const words = group.split('=');
    return words.map((word) => [stemOf(word), words] as const);
  }),
);

/** The word, and the other ways in which code spells it. */
export function spellingsOf(word: string): readonly string[] {
  return [...new Set([word, ...(SPELLINGS.get(stemOf(word)) ?? [])])];
}
