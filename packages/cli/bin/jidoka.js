#!/usr/bin/env node
// npm links a bin only if it exists at install time, which is before the build.
import '../dist/jidoka.cjs'
