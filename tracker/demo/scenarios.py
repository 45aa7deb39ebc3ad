"""Templates for the demo journal's yes/no questions."""

from typing import NamedTuple


class Scenario(NamedTuple):
    """A question template, with the reasons and lessons that the invented forecaster writes for it."""

    tag: str
    title: str  # Here and in the reasons, {} is replaced by one of the subjects.
    subjects: str  # Separated by "|".
    chance: float  # The probability of YES, before anything particular is known.
    reason_for: str
    reason_against: str
    lesson_of_no: str
    lesson_of_yes: str


SCENARIOS = [
    Scenario(
        "work",
        "Will {} ship on schedule?",
        "the search page|the billing export|the mobile login|the new onboarding|the audit log|offline mode"
        "|the usage report|the pricing page|single sign-on",
        0.55,
        "Only testing is left on {}.",
        "The design of {} is still changing.",
        "Testing is where the time goes. Ask what is untested.",
        "A team that cuts scope can make any date.",
    ),
    Scenario(
        "work",
        "Will {} renew?",
        "the bakery chain|the dental group|the city library|the ferry line|the language school"
        "|the vet practice|the brewery|the housing trust",
        0.72,
        "Usage at {} is up on last year.",
        "Our contact at {} has left.",
        "A friendly user is not the person who holds the budget.",
        "Switching costs them more than I allow for.",
    ),
    Scenario(
        "work",
        "Will my {} be approved first time?",
        "hiring plan|training budget|storage proposal|conference trip|on-call rota|tooling request|roadmap draft",
        0.55,
        "I talked the {} through beforehand.",
        "Finance has not seen the {} yet.",
        "A nod in the corridor is no approval.",
        "Small requests go through unread.",
    ),
    Scenario(
        "work",
        "Will the {} accept our offer?",
        "designer|data analyst|support lead|tester|product manager|backend developer",
        0.68,
        "The {} asked about a start date.",
        "The {} has two other interviews.",
        "I forgot about counter-offers.",
        "Remote days counted for more than pay.",
    ),
    Scenario(
        "health",
        "Will I finish the {} without walking?",
        "river loop|hill route|club 10 km|trail race|long Sunday run|coast path run",
        0.62,
        "The last try at the {} felt easy.",
        "I have hardly trained for the {}.",
        "I judged by my best day, not my usual one.",
        "Company carries me further than I think.",
    ),
    Scenario(
        "health",
        "Will I keep off {} for a fortnight?",
        "coffee|late screens|takeaways|sweets|beer|the snooze button",
        0.35,
        "No plans that involve {}.",
        "I gave in on {} last time.",
        "Resolve on day one says little about day nine.",
        "Telling someone made the difference.",
    ),
    Scenario(
        "home",
        "Will the {} come on the agreed day?",
        "plumber|electrician|roofer|sofa delivery|boiler engineer|window fitter|chimney sweep",
        0.66,
        "The {} confirmed by text.",
        "The {} would only name a rough day.",
        "A confirmation is cheap when an earlier job overruns.",
        "A vague promise is not a broken one.",
    ),
    Scenario(
        "home",
        "Will the {} survive being planted out?",
        "tomatoes|sweet peas|courgettes|dahlias|runner beans|lettuces",
        0.62,
        "The {} are well hardened off.",
        "The {} look leggy.",
        "Slugs. It is always slugs.",
        "Plants are tougher than they look.",
    ),
    Scenario(
        "world",
        "Will the council approve the {}?",
        "cycle lane|new school|parking charge|library hours|market move|bus gate|skate park",
        0.55,
        "The officers recommend the {}.",
        "There is a petition against the {}.",
        "Putting it off counts as NO, and councils like to.",
        "Loud objectors are few.",
    ),
    Scenario(
        "world",
        "Will the {} strike go ahead?",
        "rail|bus|postal|airport|refuse|ferry",
        0.42,
        "The {} talks have broken down.",
        "Both sides of the {} dispute are still talking.",
        "Most deals are struck on the last night.",
        "Talking is not agreeing.",
    ),
]
