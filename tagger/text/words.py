"""The word lists behind the rules: mostly English and French, with the commonest entries of some other languages.

Words are matched whatever their case and accents, except that an abbreviation written with a capital needs one.
"""

# Keep their dot, and never end a sentence.
TITLES = """
mr mrs Ms Messrs dr drs Prof Rev Hon Gov Sen Sens Rep Reps Gen Col Lt Maj Capt Cmdr Sgt Cpl Pvt Adm Pres Supt Mt
Mme Mmes Mlle Mgr Sra Srta Dra Dott Ing mevr dhr Doç Yrd vs v cf viz e.g i.e z.b bzw vgl проф ул
"""

# Keep their dot, and end a sentence only before one of STARTERS. So do initials and words such as U.S.
ABBREVIATIONS = """
etc inc corp Co Cos ltd bros jr sr esq St Ste Ave blvd Rd dept univ assn approx ph.d b.sc m.sc al ft lb lbs oz
Jan feb apr aug Sep Sept oct nov Dec Mon Tue Tues Thu Thur Thurs Fri janv févr juil
Ariz Calif Colo Conn Fla Ga Ill Ind Kan Ky Md Mass Mich Minn Mo Neb Nev Okla Pa Tenn Va Vt Wis Wyo
misc Attn incl esp govt eds resp env usw ggf evtl z blz enz bijv vb uds руб др
"""

# Abbreviations only when a number follows.
BEFORE_NUMBERS = "no nos nr art fig figs vol vols p pp ch chap sec eq ref tel ext ca c mar jun jul op para pág abs стр"

# Any other short word before a number is taken for an abbreviation, but these often end a sentence.
WHOLE_WORDS = """
me us him them it you one two all too now yet out up off on down back away over here well go do did done be been am
not so ago day days week year time hour home work job way life food good bad best nice fine ok okay yes know said see
say says more less much lot else ever soon late last long old new end help use used need want love like free left
book car cat dog pet tax map gift plan cent door hand head mind side kind news sale shot site test text role rule
died lost won came went gone made paid told read open shut hard easy cool high low big full hot cold rain bed god
man men kids city town area room shop care cost fun war law game team show name case idea data true sure fast
ans an mois jour fois pas plus eux lui fin cas vie pays lieu aus ab ein uns war ist hat var yok idi
"""

# The number after one of these is no item of a list.
NUMBERED = """
step page line part chapter section paragraph article clause figure table number level phase stage option version day
"""

# Where the conventions say so, these are ordinals before a dot.
ORDINALS = " ".join(map(str, range(1, 200)))

# After the time of day, a title too starts a sentence, unless the time is in a phrase that opens with one of FRONTED.
CLOCKS = "a.m p.m"
FRONTED = "at by on around about before after until till from since between near shortly just yesterday today tomorrow"

# With a capital, these nearly always start a sentence.
STARTERS = """
the a an this that these those there here he she it we they you i his her its our their my your
but and or so yet however then also meanwhile if when while although though because since after before as
in on at for with by from to what who why how where which some many most all both each no not now please thanks
is are was were does did
il elle ils elles nous vous je ce cette ces les mais dans un une
der die das er sie es wir ich ein eine im auch aber doch dann danach diese dieser nach bei mit seit und
het een los las bu bir ama
"""

# A line that ends in one of these goes on.
CONNECTIVES = "the a an of and or but to in at by for from with as than is are was were their its le la les de du et"

NEGATIONS = "n't"
CLITICS = "'s 'm 'd 're 've 'll"
ELISIONS = """
l' d' j' m' n' s' t' c' qu' jusqu' lorsqu' puisqu' quoiqu' dell' all' dall' nell' sull' un' quest' quell'
"""

# French pronouns after their verb: dit-il, a-t-elle.
INVERSIONS = "-je -tu -il -elle -nous -vous -ils -elles -t -ce -moi"

# Keep their hyphen even where hyphens are split.
PREFIXES = "e anti bi co counter de ex inter intra mid mis multi neo non post pre pro re semi sub tri un vice"

EMOTICONS = """
:) :)) :))) :-) :-)) :( :(( :-( ;) ;-) :d :-d ;d :p :-p ;p :o :-o :/ :-/ :| :-| :* :-* :'( :') :] =) =( =d =p =]
<3 </3 ^^ ^_^ ^.^ -_- >_< >.<
"""
