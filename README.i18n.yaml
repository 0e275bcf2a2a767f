# Hashes of each section in each language, as last confirmed to agree. `jidoka confirm` writes them.
/jidoka:
  en: a2b35515f22f963b
  zh: fa569e047d895eb0
/jidoka/use-it:
  en: 9acbb0d8cb03dbb8
  zh: 10031534b152f45f
/jidoka/roll-it-out:
  en: 2c40e3643c286794
  zh: 2ad93475f59cf33c
/jidoka/limits:
  en: 51e28ae33b5673ee
  zh: 278a755d16fb828f
/jidoka/docs:
  en: 0497e3aab4a24c10
  zh: 86fff3de6a22dba8
