import { createHall } from './hall.js';

const book = createHall();
const tickets = await Promise.all(['Ana', 'Ben'].map((name) => book('A1', { name })));
for (const ticket of tickets) console.log(ticket ? `${ticket.name} has ${ticket.seat}` : 'Sold out');
