import pg from 'pg';

// The company's shared cluster. Our role is limited to five connections.
export const photos = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 5 });
