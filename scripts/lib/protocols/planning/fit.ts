// What kind of project this is, so that no role is asked about the routes and tables of a library.
import { posix } from 'node:path';
import type { Project } from '../../base/places.mjs';
import { listFiles, readFiles } from '../../workspace/trees.ts';

export interface Fit {
  /** Whether it serves pages or an API, and so may have users to identify. */
  serves: boolean;
  stores: boolean;
}

const MAX_MANIFESTS = 50;
const MANIFEST =
  /^(package\.json|pyproject\.toml|requirements.*\.txt|go\.mod|Cargo\.toml|pom\.xml|build\.gradle.*|Gemfile|composer\.json|mix\.exs|.*\.csproj)$/;

const PATTERNS: Record<keyof Fit, { packages: RegExp; files: RegExp; brief: RegExp }> = {
  serves: {
    packages:
      /\b(express|fastify|koa|hono|nestjs|next(?=")|nuxt|react|vue|svelte|angular|django|flask|fastapi|gin-gonic|labstack|go-chi|axum|actix|rocket|spring-boot|rails|sinatra|laravel|symfony|phoenix|aspnetcore)\b/i,
    files: /(^|\/)(routes?|pages|views|controllers|handlers|server|auth)[/.]|\.(vue|svelte|tsx|jsx)$/i,
    brief: /\b(routes?|endpoints?|pages?|log ?in|sign[ -]?in|auth(?!ors?\b)\w*|permissions?)\b/i,
  },
  stores: {
    packages:
      /\b(prisma|sequelize|typeorm|knex|drizzle|mongo\w*|pg|postgres\w*|psycopg\w*|mysql\w*|\w*sqlite\w*|redis|sqlalchemy|django|gorm|sqlx|diesel|hibernate|jdbc|rails|laravel|ecto|supabase|firebase)\b/i,
    files: /(^|\/)(migrations?|models|db)[/.]|\.(sql|prisma)$/i,
    brief: /\b(databases?|tables?|migrat\w+|schemas?|sql\w*|persist\w*)\b/i,
  },
};

/** It only chooses what is asked for. A role may still report a route or a table, and is heard. */
export async function fitOf(project: Project, tree: string, brief: string): Promise<Fit> {
  const paths = await listFiles(project, tree);
  const manifests = paths.filter((path) => MANIFEST.test(posix.basename(path))).slice(0, MAX_MANIFESTS);
  const declared = [...(await readFiles(project, tree, manifests)).values()].join('\n');
  const shows = ({ packages, files, brief: words }: (typeof PATTERNS)[keyof Fit]): boolean =>
    words.test(brief) || packages.test(declared) || paths.some((path) => files.test(path));
  return { serves: shows(PATTERNS.serves), stores: shows(PATTERNS.stores) };
}
