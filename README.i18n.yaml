# Hashes of each section in each language, as last confirmed to agree. `jidoka confirm` writes them.
/jidoka:
  en: 6d1c1b223aa1d973
  zh: c5a9af48743328e6
/jidoka/use-it:
  en: 8f31b0a975897972
  zh: f8a65966c2e7309f
/jidoka/limits:
  en: 0552f6e17ffc393f
  zh: 855afdfd626f57a6
/jidoka/docs:
  en: 3cce50dc30d1b357
  zh: f19613f9d9aef38a
