"""The conformance suite: does a miner give the right answers?"""
