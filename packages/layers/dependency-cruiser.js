// dependency-cruiser ignores a package's `exports` when it resolves `extends`, so it needs a file at this path.
export { default } from './dist/dependency-cruiser.js'
