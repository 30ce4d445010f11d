"""Results to the results that may be shown. Every file, the index and the mail are made from what this returns.

The data set is consulted only to count subjects and to find where lines may end. Another site's levels never
get this far: a data set is cut with its own alone.
"""
