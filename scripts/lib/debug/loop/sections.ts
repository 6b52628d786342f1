// The loop's own part of the report.
import { facts, type Section, section, table } from '../../report/document.ts';
import { citations, marked } from '../report/parts.ts';
import type { Assessment } from './assessors.ts';
import type { Finding } from './finding.ts';

export const loopSections = (finding: Finding | undefined, assessments: Assessment[] = []): Section[] => [
  ...(finding ? hypothesisSection(finding) : []),
  ...section(
    'Assessors',
    table(
      ['Layer', 'Likelihood', 'Finding'],
      assessments.map(({ layer, likelihood, finding: found }) => [layer, likelihood, marked(found)]),
    ),
    citations(assessments),
  ),
];

const hypothesisSection = ({ method, prediction, related_symptoms, rethink, symptoms }: Finding): Section[] =>
  section(
    'Hypothesis',
    facts({
      Method: method.replaceAll('_', ' '),
      Prediction: marked(prediction.statement),
      'Also expected': related_symptoms.map(({ symptom }) => marked(symptom)).join('; '),
      Rethink: rethink && marked(rethink),
    }),
    table(
      ['Symptom', 'Explained by'],
      symptoms.map(({ symptom, explained_by }) => [symptom, marked(explained_by)]),
    ),
  );
