# Hashes of each section in each language, as last confirmed to agree. `jidoka confirm` writes them.
/jidoka:
  en: 59599095684d1ecf
  zh: 03336fd5bf7cb90e
/jidoka/use-it:
  en: a76c33b861c2f3b1
  zh: e29e122526ec1396
/jidoka/limits:
  en: 96a2c7191261b39c
  zh: 5c3dfc3224d6ad4d
/jidoka/docs:
  en: 69b24a9ebd5ff5ea
  zh: 8e47d6f625b69e9f
