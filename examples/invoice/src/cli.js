import { total } from './invoice.js';

console.log(total(process.argv.slice(2)));
