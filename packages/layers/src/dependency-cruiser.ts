import { cruiserConfig } from './cruiser/config.js'

export default cruiserConfig(import.meta.url)
