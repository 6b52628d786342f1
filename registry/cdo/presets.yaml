quick:
  when: one plain question
  agents: { min: 1, max: 2 }
  turns: { min: 1, max: 1 }
  converges: agreed
  roles:
    - { name: analyst, viewpoint: Answer the question directly from what the project shows. }
    - { name: checker, viewpoint: Find the case in which the obvious answer is wrong. }

think:
  when: a trade-off between a few options
  agents: { min: 2, max: 4 }
  turns: { min: 2, max: 3 }
  converges: all_heard
  roles:
    - { name: pragmatist, viewpoint: "The simplest thing that works here, and what it costs to build." }
    - { name: architect, viewpoint: "How each option fits the design, and what it rules out later." }
    - { name: skeptic, viewpoint: "The assumptions in the question, and how each option fails." }

deep:
  when: many stakeholders or many unknowns
  agents: { min: 3, max: 8 }
  turns: { min: 3, max: 5 }
  converges: confident
  preview: true
  skills: true
  modifiers: [team, bd]
  roles:
    - { name: researcher, viewpoint: "The facts: what the code, tests and history show, and what nobody knows yet." }
    - { name: architect, viewpoint: "Boundaries, data flow and coupling, and what each option rules out later." }
    - { name: user-voice, viewpoint: "Who is affected, what they need, and what they would notice." }
    - { name: operator, viewpoint: "Deploying, monitoring and recovering it in production." }
    - { name: skeptic, viewpoint: "The assumptions in the question, and how each option fails." }

full:
  when: high stakes, where a wrong answer is costly or cannot be undone
  agents: { min: 5, max: 20 }
  turns: { min: 5, max: 10 }
  converges: settled
  preview: true
  skills: true
  modifiers: [team, bd]
  roles:
    - { name: researcher, viewpoint: "The facts: what the code, tests and history show, and what nobody knows yet." }
    - { name: architect, viewpoint: "Boundaries, data flow and coupling, and what each option rules out later." }
    - { name: user-voice, viewpoint: "Who is affected, what they need, and what they would notice." }
    - { name: operator, viewpoint: "Deploying, monitoring and recovering it in production." }
    - { name: security, viewpoint: "Trust boundaries, abuse, secrets and the loss of data." }
    - { name: economist, viewpoint: "The cost to build, run and reverse, beside the cost of doing nothing." }
    - { name: maintainer, viewpoint: "Testing, reading and changing it two years from now." }
    - { name: skeptic, viewpoint: "The assumptions in the question, and how each option fails." }
