import { charge } from './payments.js';

export function createHall() {
  const owners = new Map();

  return async function book(seat, customer) {
    if (owners.has(seat)) return null;
    await charge(customer);
    owners.set(seat, customer.name);
    return { seat, name: customer.name };
  };
}
