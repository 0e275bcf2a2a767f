export { default } from '@jidoka/layers/dependency-cruiser'
