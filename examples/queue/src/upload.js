import { writeFile } from 'node:fs/promises';
import { photos } from './photos.js';
import { enqueue } from './queue.js';

export async function upload(owner, id, bytes) {
  const file = `/data/originals/${id}`;
  await writeFile(file, bytes);
  await photos.query('INSERT INTO photos (id, owner, ready) VALUES ($1, $2, false)', [id, owner]);
  enqueue({ id, file });
}
