import { notes } from '../db/notes.js'

export const list = (limit) => notes.slice(0, limit).map((note) => `- ${note}`)
