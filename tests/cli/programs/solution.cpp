// A contest solution with a choice of bugs, for testing `stress` and the suite. It shares nothing
// with the product's models of the mistakes.
//
//     solution DIALECT BUG ORDER < input
//
// BUG is a classic mistake, one of the others below, or `none`. ORDER is such as `RDLU`.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <queue>
#include <string>
#include <unordered_set>
#include <vector>

using Point = std::pair<int, int>;
using Snake = std::vector<Point>;

enum Bug {
    NONE, NO_BODY, FROZEN_BODY, HEAD_ONLY, HEAD_AND_NECK, TAIL_RULE, NECK, GOAL_FIRST, ROW_STRIDE,
    MOVE_CAP, SHORT_SNAKE, KEEPS_STONES, KEEPS_VISITED, CRASHES, LOOPS,
};
const std::vector<std::string> BUGS = {
    "none", "no-body", "frozen-body", "head-only", "head-and-neck", "tail-rule", "neck",
    "goal-first", "row-stride", "move-cap", "short-snake", "keeps-stones", "keeps-visited",
    "crashes", "loops",
};

std::string dialect, order;
Bug bug;
int rows, cols;
bool stone[22][22];
Snake start;
Point goal;
std::unordered_set<unsigned long long> visited;

// The head's number, then two bits for the turn to each further segment.
unsigned long long key(const Snake &snake) {
    unsigned long long key = snake[0].first * (bug == ROW_STRIDE ? rows : cols) + snake[0].second;
    size_t segments = snake.size();
    if (bug == NO_BODY || bug == FROZEN_BODY || bug == HEAD_ONLY) segments = 1;
    if (bug == HEAD_AND_NECK) segments = std::min<size_t>(segments, 2);
    for (size_t i = 1; i < segments; i++) {
        bool sideways = snake[i].first == snake[i - 1].first;
        key = key * 4 + 2 * sideways + (snake[i] < snake[i - 1]);
    }
    return key;
}

bool bites(const Snake &snake, Point head) {
    if (bug == NO_BODY) return false;
    if (bug == FROZEN_BODY) return std::count(start.begin(), start.end(), head);
    if (snake.size() == 2) return bug != NECK && head == snake[1];
    bool tail_stays = (dialect == "holedox") != (bug == TAIL_RULE);
    return std::count(snake.begin(), snake.end() - !tail_stays, head);
}

int distance(Point from) {
    return abs(from.first - goal.first) + abs(from.second - goal.second);
}

int search() {
    size_t longest = dialect == "grid" ? 9 : dialect == "holedox" ? 8 : 16;
    if (bug == SHORT_SNAKE && start.size() == longest) start.pop_back();
    if (bug == CRASHES && start.size() > 4) {
        fputs("the snake does not fit\n", stderr);
        abort();
    }
    if (bug != KEEPS_VISITED) visited.clear();

    // Breadth-first. Kattis has too many states for that, and asks for any route, so on its larger
    // boards the snake that is nearest to the apple goes first.
    bool greedy = dialect == "kattis" && rows * cols > 60 && start.size() > 9;
    std::vector<std::pair<Snake, int>> states = {{start, 0}};
    std::priority_queue<Point, std::vector<Point>, std::greater<Point>> queue;
    queue.push({0, 0});
    visited.insert(key(start));
    while (!queue.empty()) {
        Snake snake = std::move(states[queue.top().second].first);
        int moves = states[queue.top().second].second;
        queue.pop();
        if (bug == MOVE_CAP && moves > rows * cols) break;
        if (snake[0] == goal) return moves;
        for (char letter : order) {
            Point head = {snake[0].first + (letter == 'D') - (letter == 'U'),
                          snake[0].second + (letter == 'R') - (letter == 'L')};
            if (head.first < 1 || head.first > rows || head.second < 1 || head.second > cols) continue;
            if (bug == GOAL_FIRST && head == goal) return moves + 1;
            if (stone[head.first][head.second] || bites(snake, head)) continue;
            Snake next = {head};
            next.insert(next.end(), snake.begin(), snake.end() - 1);
            if (!visited.insert(key(next)).second) continue;
            queue.push({greedy ? distance(head) : 0, (int)states.size()});
            states.push_back({next, moves + 1});
        }
    }
    for (volatile bool stuck = bug == LOOPS && states.size() > 1; stuck;) {}
    return -1;
}

void solve_cases() {
    for (int number = 1, length; std::cin >> rows >> cols >> length && rows; number++) {
        start.resize(length);
        for (Point &segment : start) std::cin >> segment.first >> segment.second;
        if (bug != KEEPS_STONES) std::fill(&stone[0][0], &stone[0][0] + sizeof stone, false);
        int stones, row, col;
        for (std::cin >> stones; stones-- && std::cin >> row >> col;) stone[row][col] = true;
        goal = {1, 1};
        printf("Case %d: %d\n", number, search());
    }
}

void solve_board() {
    std::string segments = dialect == "grid" ? "123456789" : "0123456789abcdef";
    std::cin >> rows >> cols;
    for (int row = 1; row <= rows; row++) {
        for (int col = 1; col <= cols; col++) {
            char tile;
            std::cin >> tile;
            stone[row][col] = tile == '#';
            if (tile == '@' || tile == 'A') goal = {row, col};
            size_t index = segments.find(tile);
            if (index == std::string::npos) continue;
            start.resize(std::max(start.size(), index + 1));
            start[index] = {row, col};
        }
    }
    int moves = search();
    printf("%d\n", dialect == "grid" ? moves : moves >= 0);
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    dialect = argv[1];
    bug = Bug(std::find(BUGS.begin(), BUGS.end(), argv[2]) - BUGS.begin());
    order = argv[3];
    if (bug == (Bug)BUGS.size()) return 2;
    dialect == "holedox" ? solve_cases() : solve_board();
}
