# Hashes of each section in each language, as last confirmed to agree. `jidoka confirm` writes them.
/jidoka:
  en: 1a5ccf93de6507c6
  zh: 853d7c8e8cf107d5
/jidoka/use-it:
  en: 8f31b0a975897972
  zh: f8a65966c2e7309f
/jidoka/limits:
  en: 7953cf030fc6716b
  zh: 21333a793c4cf4a0
/jidoka/docs:
  en: 75ad42f8c7f2fc41
  zh: 8c5e3fdf993e5ce2
