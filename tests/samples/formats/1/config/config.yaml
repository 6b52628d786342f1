profile: budget
roles:
  clerk: inherit
deny_seats: [kimi]
war_room: off
