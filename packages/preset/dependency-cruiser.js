// dependency-cruiser ignores a package's exports when it resolves `extends`.
export { default } from './dist/dependency-cruiser.js'
