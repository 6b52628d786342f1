// The loop's own part of the report.
import { facts, type Section, section, table } from '../../report/document.ts';
import { citations, orUnknown } from '../debugging/report/parts.ts';
import type { LayerAssessment } from './assessors.ts';
import type { LoopFinding } from './finding.ts';

export const loopSections = (finding: LoopFinding | undefined, assessments: LayerAssessment[] = []): Section[] => [
  ...(finding ? hypothesisSection(finding) : []),
  ...section(
    'Assessors (assumed)',
    table(
      ['Layer', 'Likelihood', 'Finding'],
      assessments.map(({ layer, likelihood, finding: found }) => [layer, likelihood, found]),
    ),
    citations(assessments),
  ),
];

const hypothesisSection = ({ method, prediction, related_symptoms, rethink, symptoms }: LoopFinding): Section[] =>
  section(
    'Hypothesis (assumed)',
    facts({
      Method: method.replaceAll('_', ' '),
      Prediction: prediction.statement,
      'Also expected': related_symptoms.map(({ symptom }) => symptom).join(' '),
      Rethink: rethink,
    }),
    table(
      ['Symptom', 'Explained by'],
      symptoms.map(({ symptom, explained_by }) => [symptom, orUnknown(explained_by)]),
    ),
  );
