# Hashes of each section in each language, as last confirmed to agree. `jidoka confirm` writes them.
/jidoka:
  en: 59599095684d1ecf
  zh: 03336fd5bf7cb90e
/jidoka/use-it:
  en: 8f31b0a975897972
  zh: f8a65966c2e7309f
/jidoka/limits:
  en: 0552f6e17ffc393f
  zh: 855afdfd626f57a6
/jidoka/docs:
  en: 1ae4a8f0794023e9
  zh: 8f816f9871593eda
