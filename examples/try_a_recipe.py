"""Do verbs alone make a good thesaurus? Build a variant of `dep`, and test it against `dep`.

Run `wordkin demo` or `wordkin run CORPUS` first.
"""

from wordkin import Thesaurus

thesaurus = Thesaurus()
thesaurus.build("dep", name="verbs-only", relations=["subject", "object"], features=0)
print(thesaurus.evaluate(["dep", "verbs-only"], chance=True).round(3).to_string(), end="\n\n")
print(thesaurus.evaluate("verbs-only", against="dep").round(3).to_string())
thesaurus.drop("verbs-only")
