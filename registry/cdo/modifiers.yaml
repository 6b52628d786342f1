hitl: { summary: you decide between turns }
adaptive: { summary: each directive sets the width }
team: { summary: roles carry their work from turn to turn }
bd: { summary: an epic in the beads tracker }
lev-exec: { summary: roles are spread over vendors }
multi-model: { implies: [lev-exec] }
exec: { summary: a domain's team takes the first turn }
plan: { summary: waves are planned and approved first, implies: [judge] }
judge: { summary: a judge of frozen criteria ends the run }
modes: { summary: audited reasoning operators on the key questions }
reality: { summary: the code is held against its declared goals }
autoresearch: { summary: a scheduler plans each turn until its minimums are met }
adaptive-runtime: { implies: [autoresearch] }
