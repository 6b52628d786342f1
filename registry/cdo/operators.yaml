inversion:
  method: Ask what would make the outcome fail for certain, then look for those conditions in the project.
counterfactual:
  method: Change one fact that the answer rests on, and follow what else would have to change.
first-principles:
  method: Set convention aside, list the constraints that cannot move, and derive the answer from those alone.
second-order:
  method: Follow the consequences of the consequences, for people and for systems, a year on.
base-rates:
  method: Name the class of similar cases, say how they usually end, and only then ask what differs here.
edge-cases:
  method: Push each quantity, such as load, size or time, to zero, one and far too many, and see what gives way.
abduction:
  method: List the rival explanations of what is observed, and find the evidence that tells them apart.
steelman:
  method: Build the strongest case for the option that is losing, as its best defender would.
