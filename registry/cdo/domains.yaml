dev:
  roles:
    - { name: implementer, viewpoint: "The smallest change that does the job, file by file." }
    - { name: tester, viewpoint: "The tests that would show it works, and the edge cases that they must cover." }
    - { name: reviewer, viewpoint: "Correctness, the project's conventions, and what the change could break." }
    - { name: maintainer, viewpoint: "Reading, debugging and changing this code later." }

arch:
  roles:
    - { name: system-designer, viewpoint: "Components, their boundaries and the contracts between them." }
    - { name: data-modeller, viewpoint: "Who owns which data, its consistency, and how it is migrated." }
    - { name: reliability-engineer, viewpoint: "Failure modes, load, and recovery." }
    - { name: migration-planner, viewpoint: "The way from today's system to the new one in steps that can be undone." }

security:
  roles:
    - { name: threat-modeller, viewpoint: "Assets, trust boundaries, and who would cross them." }
    - { name: code-auditor, viewpoint: "Input handling, authorization and secrets as the code has them." }
    - { name: incident-responder, viewpoint: How a breach would be noticed and contained. }

product:
  roles:
    - { name: user-voice, viewpoint: "Who has this problem, how often, and what they do about it today." }
    - { name: product-manager, viewpoint: "The smallest release that would teach something, and how to measure it." }
    - { name: support-engineer, viewpoint: What will confuse people or break their habits. }
