export { type Book, findBooks } from './books'
