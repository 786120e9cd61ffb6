"""A command agent: Nightdesk starts it, with the context on stdin, and records what it prints."""
import json
import sys


def decide(context):
    """Ask your model here."""
    closes = [bar["close"] for bar in context["market"]["bars"]]
    change = closes[-1] / closes[-21] - 1
    return {
        "decision": "buy" if change > 0 else "sell",
        "reason": f"The price has moved {change:+.1%} in 20 days.",
        "confidence": 0.55,
    }


if __name__ == "__main__":
    print(json.dumps(decide(json.load(sys.stdin))))
